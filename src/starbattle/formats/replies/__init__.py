"""Reading the answer in a reply: the words of a person or a model, with stars somewhere in them."""
