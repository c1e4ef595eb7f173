"""A program as the model: the prompt on its standard input, the reply on its standard output."""
