"""The pages' routes, and the renderers that the other routes call when HTML is wanted."""

from typing import cast

from flask import Blueprint, Flask, Response, render_template, request
from flask.blueprints import BlueprintSetupState
from werkzeug.exceptions import HTTPException

from lodkin.web.description import Description
from lodkin.web.edition import add_workers, app_settings, edition
from lodkin.web.pages import (
    atlas,
    comparison,
    lookups,
    markup,
    measures,
    paging,
    policy,
    search,
    spelling,
    status,
    things,
    uploads,
)
from lodkin.web.pages.editor import editor as editor
from lodkin.web.pages.editor import results
from lodkin.web.pages.node import concept, node_at, subject_of
from lodkin.web.pages.vocabulary import vocabulary as vocabulary

blueprint = Blueprint("pages", __name__, static_folder="static", template_folder="templates")
blueprint.after_app_request(policy.enforce)
blueprint.add_url_rule("/compare", view_func=comparison.compare)
blueprint.add_url_rule("/query", view_func=results, methods=["GET", "POST"])
blueprint.add_url_rule("/similar", view_func=uploads.similar, methods=["GET", "POST"])
blueprint.add_url_rule("/status", view_func=status.status)


@blueprint.record_once
def _install(state: BlueprintSetupState) -> None:
    settings, jinja = state.app.config["SETTINGS"], state.app.jinja_env
    add_workers(cast(Flask, state.app), uploads.POOL, uploads.pool(settings))
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.filters.update(
        {function.__name__: function for function in (*spelling.FILTERS, *markup.FILTERS)}
    )
    jinja.globals.update(
        settings=settings,
        concept=concept,
        node_at=node_at,
        measures=measures,
        url_of_page=paging.url_of_page,
    )


def home() -> str:
    found = search.find(request.args)
    page = paging.page_of(len(found), app_settings().page_size)
    left_out, matches = atlas.dots_for(found)
    filters = search.filters()
    return render_template(
        "home.html",
        manifest=edition().snapshot.manifest,
        filters=filters,
        is_search=any(request.args.get(name) for name in ("q", *filters)),
        datasets=[lookups.dataset_at(position) for position in found[page.span]],
        page=page,
        atlas=atlas.atlas(),
        left_out=left_out,
        matches=matches,
    )


def thing(description: Description) -> str:
    subject = subject_of(description)
    if spelling.is_dataset(subject):
        return things.dataset_page(subject)
    if concept("lk:Topic") in subject.all("rdf:type"):
        return things.topic_page(subject)
    return things.topics_page(subject)


@blueprint.get("/topics")
def topics() -> str:
    return things.topics_page(node_at("")["dcat:themeTaxonomy"])


@blueprint.get("/robots.txt")
def robots() -> Response:
    """Keep search engines from the pages that have no end."""
    endless = ("?", "compare", "query", "sparql?")
    rules = "".join(f"Disallow: {request.script_root}/{path}\n" for path in endless)
    return Response(f"User-agent: *\n{rules}", mimetype="text/plain")


def error(error: HTTPException) -> str:
    """Reads nothing from the snapshot, which may be what failed."""
    return render_template("error.html", error=error)
