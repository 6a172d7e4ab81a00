"""Serves the page: `python app.py [--model FILE] [--data DATA]`."""

from demo.launch import main

if __name__ == "__main__":
    main()
