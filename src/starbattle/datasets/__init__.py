"""Testing models on Star Battle: prompts, data sets and grades."""
