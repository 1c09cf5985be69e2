from warlog_cli.main import main

main()
