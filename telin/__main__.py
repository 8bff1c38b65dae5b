from telin.cli import main

main()
