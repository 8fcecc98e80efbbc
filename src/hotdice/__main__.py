from hotdice.cli import main

main()
