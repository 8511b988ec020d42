from tango_desktop.cli import main

main()
