from meeplegym.cli import main

main()
