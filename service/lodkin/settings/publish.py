"""Settings for what is published."""

from typing import Annotated

from msgspec import Meta

from lodkin.settings.field import Positive, setting, settings_group

WebAddress = Annotated[str, Meta(pattern="^https?://")]


@settings_group
class PublishSettings:
    """What a snapshot says about the catalogue, and how much about each dataset."""

    base_url: str | None = setting(None, "The public URL under which IRIs are minted.")
    catalogue_title: str = setting("lodkin catalogue", "The catalogue's own title.")
    catalogue_description: str | None = setting(None, "What the catalogue is about.")
    catalogue_publisher: str | None = setting(None, "The name of the catalogue's publisher.")
    catalogue_contact: str | None = setting(None, "The publisher's e-mail address or web page.")
    catalogue_licence: WebAddress | None = setting(None, "The URL of the catalogue's licence.")
    max_published_items: Positive = setting(
        2000, "The most classes, properties, keywords and so on that are published for a dataset."
    )
