"""Training the classifiers of spoken form. Only this part of `spoken` needs torch."""
