"""One module a command or group, each with a Typer `app`. Import the library inside a command, to keep --help quick."""
