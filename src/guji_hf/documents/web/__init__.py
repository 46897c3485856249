"""Pages of HTML. An EPUB is made of them, and TEI and wikitext are read by way of them."""
