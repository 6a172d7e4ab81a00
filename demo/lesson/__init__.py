"""What the tabs "How it works" and "Results" and the tour show, worked out without Gradio."""
