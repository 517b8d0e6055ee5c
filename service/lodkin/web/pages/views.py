"""The pages' routes, and the renderers that the other routes call when HTML is wanted."""

from typing import cast

from flask import Blueprint, Flask, Response, render_template, request
from flask.blueprints import BlueprintSetupState
from werkzeug.exceptions import HTTPException

from lodkin.values.history_words import share_words
from lodkin.web.context import add_worker_pool, current_context
from lodkin.web.description import ResourceDescription
from lodkin.web.pages import (
    comparison,
    crawl_status,
    curation,
    filters,
    history,
    measures,
    pagination,
    resource_pages,
    search,
    security_policy,
    sources,
    uploads,
)
from lodkin.web.pages.editor import editor as editor
from lodkin.web.pages.editor import results
from lodkin.web.pages.map import catalogue_map, dots_for
from lodkin.web.pages.node import concept, node_at, subject_of
from lodkin.web.pages.resource_pages import vocabulary_page as vocabulary_page

blueprint = Blueprint("pages", __name__, static_folder="static", template_folder="templates")
blueprint.after_app_request(security_policy.enforce)
blueprint.add_url_rule("/changes.atom", view_func=history.feed)
blueprint.add_url_rule("/compare", view_func=comparison.compare)
blueprint.add_url_rule("/duplicates", view_func=curation.duplicates_page)
blueprint.add_url_rule("/query", view_func=results, methods=["GET", "POST"])
blueprint.add_url_rule("/similar", view_func=uploads.similar, methods=["GET", "POST"])
blueprint.add_url_rule("/sources", view_func=sources.sources, methods=["GET", "POST"])
blueprint.add_url_rule("/status", view_func=crawl_status.status_page)


@blueprint.record_once
def _install(state: BlueprintSetupState) -> None:
    settings, jinja = state.app.config["SETTINGS"], state.app.jinja_env
    add_worker_pool(cast(Flask, state.app), uploads.POOL, uploads.new_pool(settings))
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.filters.update({function.__name__: function for function in filters.FILTERS})
    jinja.filters["share_words"] = share_words
    jinja.globals.update(
        settings=settings,
        advice_of=curation.advice_of,
        concept=concept,
        node_at=node_at,
        shortfalls=crawl_status.shortfalls,
        history=history,
        measures=measures,
        url_of_page=pagination.url_of_page,
    )


def home() -> str:
    """Render the search form, a page of the datasets that match, and the map."""
    found = search.find(request.args)
    drawing = catalogue_map(request.args.get("region"))
    left_out, matches = dots_for(drawing, found.found)
    return render_template(
        "home.html",
        manifest=current_context().snapshot.manifest,
        search=found,
        known=sources.known_to(request.args.get("q", "")),
        is_filtered=any(map(request.args.get, found.filters)),
        is_search=any(request.args.get(name) for name in ("q", "region", *found.filters)),
        catalogue_map=drawing,
        left_out=left_out,
        matches=matches,
    )


def resource_page(description: ResourceDescription) -> str:
    """Render the page that suits the described resource: a dataset, a topic or a topic model."""
    subject = subject_of(description)
    if filters.is_dataset(subject):
        return resource_pages.dataset_page(subject)
    if concept("lk:Topic") in subject.all("rdf:type"):
        return resource_pages.topic_page(subject)
    return resource_pages.topics_page(subject)


@blueprint.get("/topics")
def topics() -> str:
    """Serve the list of the live model's topics."""
    return resource_pages.topics_page(node_at("")["dcat:themeTaxonomy"])


@blueprint.get("/robots.txt")
def robots() -> Response:
    """Keep search engines from the pages that have no end, and show them the sitemap."""
    endless = ("?", "compare", "query", "sources?", "sparql?")
    rules = "".join(f"Disallow: {request.script_root}/{path}\n" for path in endless)
    sitemap = f"Sitemap: {current_context().base_url}sitemap.xml\n"
    return Response(f"User-agent: *\n{rules}\n{sitemap}", mimetype="text/plain")


def error(error: HTTPException) -> str:
    """Render an error page. It reads nothing from the snapshot, which may be what failed."""
    return render_template("error.html", error=error)
