from conch_desktop.cli import main

main()
