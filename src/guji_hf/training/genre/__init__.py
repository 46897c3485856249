"""Train the genre classifier and its light student, the router."""
