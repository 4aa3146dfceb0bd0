"""What a model stores about words: dictionary, senses, n-grams, phrases and patterns."""
