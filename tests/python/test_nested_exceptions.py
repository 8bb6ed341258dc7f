"""An exception that climbs through many crossings stays small, whoever wraps it on the way."""

import pytest

import jpy

Future, Optional = jpy.get_type("java.util.concurrent.CompletableFuture"), jpy.get_type("java.util.Optional")


def passing(step):
    return Optional.of(0).map(lambda _: step()).get()


def wrapping(step):
    return Future.completedFuture(0).thenApply(lambda _: step()).thenApply(lambda x: x).get()


def descend(through, wrap, depth):
    if depth == 0:
        raise KeyError("the bottom")
    try:
        return through(lambda: descend(through, wrap, depth - 1))
    except Exception as error:
        if wrap is None:
            raise
        raise wrap(depth) from error


def chain(error):
    while error is not None:
        yield error
        error = error.__cause__


@pytest.mark.parametrize("wrap", [None, ValueError, RuntimeError])
@pytest.mark.parametrize("through", [passing, wrapping])
def test_no_link_grows_with_the_depth(through, wrap):
    with pytest.raises((RuntimeError, ValueError)) as caught:
        descend(through, wrap, 16)
    links = list(chain(caught.value))
    assert links[-1].args == ("the bottom",)
    assert max(len(str(link)) for link in links) < 30_000
    assert max(len("".join(getattr(link, "__notes__", ()))) for link in links) < 5_000


def test_a_shortened_stack_counts_what_it_leaves_out():
    def nest(depth):
        return passing(lambda: nest(depth - 1)) if depth else jpy.get_type("java.util.ArrayList")(-1)

    with pytest.raises(RuntimeError) as caught:
        nest(5)
    lines = caught.value.__notes__[0].splitlines()
    listed = [line for line in lines if line.startswith("\tat ")]
    assert "ArrayList.<init>" in listed[0]
    assert lines[-1] == f"\t... {len(caught.value.java_exception.getStackTrace()) - len(listed)} more"
