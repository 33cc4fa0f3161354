import socket


def test_a_busy_port_gets_a_clear_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("play", "--no-browser", "--port", taken.getsockname()[1])
    assert (outcome.code, "is in use; choose another with --port" in outcome.err) == (1, True)
