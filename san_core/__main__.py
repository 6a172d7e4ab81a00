from san_core.cli import main

main()
