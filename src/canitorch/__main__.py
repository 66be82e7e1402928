from canitorch.cli import main

main()
