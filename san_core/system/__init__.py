"""What the library needs of the computer: its folders, safe writing, a device, and plugins."""
