from lafz_training.cli import main

main()
