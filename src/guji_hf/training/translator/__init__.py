"""Train, distil and fine-tune the translator."""
