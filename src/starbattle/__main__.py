from starbattle.cli.main import main

main()
