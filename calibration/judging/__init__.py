"""Asks a model to judge an item, and reads its reply. No Django here, and no SDK until a call is made."""
