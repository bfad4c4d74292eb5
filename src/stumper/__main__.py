from stumper.cli.main import main

main()
