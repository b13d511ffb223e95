from wrenchgraph.cli import main

main(prog_name="wrenchgraph")
