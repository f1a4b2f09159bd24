from forest_core.tables import ReadChoices
from forest_ui.session import url
from forest_ui.session.arrival import arrive
from forest_ui.session.library import Library

GAPPY = b"a,b,y\n1,5,no\n2,3,\n3,9,\n4,1,yes\n5,5,no\n6,3,yes\n"


def loaded(space):
    """The workspace as the next run would find it, once its changes are through."""
    if space.changes.job:
        space.changes.job.wait(60)
    space.catch_up()
    space.keep()
    return space


def grown(space):
    job = space.forest_job()
    job.aim_for(space.n_trees)
    if job.job:
        job.job.wait(60)
    return job.forest(space.n_trees)


def link_of(space):
    return {
        key: value for key, value in url.to_query(space.entry.key, space.study).items() if value
    }


def visit(store, query=(), browser="one"):
    """A new tab on a server that has just started, so it knows only what is in the store."""
    return loaded(arrive(Library(store, browser), dict(query), ReadChoices()))


def reloaded(space):
    space.keep()
    space.library.save()
    return visit(space.library.store, link_of(space))


def with_upload(store, name="mine.csv", data=GAPPY):
    space = visit(store)
    space.open_file(name, data)
    loaded(space).library.save()
    return space


def second_tab(space):
    """On the same study, in the same browser and on the same server."""
    return loaded(arrive(space.library, link_of(space), ReadChoices()))
