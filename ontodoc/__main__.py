from ontodoc.cli import main

main(prog_name="ontodoc")
