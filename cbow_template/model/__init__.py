"""Huffman trees, training examples and the reference module."""
