"""Serves the page: `python app.py [--model FILE] [--data DATA]`, or writes it: `--export DIR`."""

from demo.launch import main

if __name__ == "__main__":
    main()
