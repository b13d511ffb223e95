import atexit
import gc


def quieten_collector() -> None:
    """Imports make many objects and no garbage. Searching them, then and at exit, slows a look-up."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def run() -> None:
    quieten_collector()
    from wrenchgraph.cli import main

    main(prog_name="wrenchgraph")


if __name__ == "__main__":
    run()
