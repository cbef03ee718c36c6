from annotator_app.cli import main

main()
