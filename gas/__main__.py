from gas.cli import main

main(prog_name="gas")
