"""The reader: a Gradio app for studying a passage."""
