"""The page. Nothing is imported here, so that a training subprocess need not load Gradio."""
