"""A model folder, the contract that it states, and its graphs."""
