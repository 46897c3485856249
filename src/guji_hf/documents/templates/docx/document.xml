<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% macro run(text, doubtful=false) %}
<w:r>{% if doubtful %}<w:rPr><w:u w:val="dotted" w:color="A5331F"/></w:rPr>{% endif %}
{% for line in text.replace("\r", "").split("\n") %}{% if not loop.first %}<w:br/>{% endif %}
{% for cell in line.split("\t") %}{% if not loop.first %}<w:tab/>{% endif %}<w:t xml:space="preserve">{{ cell }}</w:t>{% endfor %}
{% endfor %}</w:r>
{%- endmacro %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
{% for this in passages if this.text.strip() %}
{% set paragraph = this.paragraph %}
{% set style = {"heading": "Heading%d" % ([paragraph.level, 6] | min), "note": "Note"}.get(paragraph.kind) %}
<w:p>{% if style %}<w:pPr><w:pStyle w:val="{{ style }}"/></w:pPr>{% endif %}{{ run(paragraph.marker) if paragraph.marker }}
{% for pair in this.pairs %}{{ run(pair.text.rstrip() if loop.last else pair.text, pair.doubts) }}{% else %}{{ run(this.text.rstrip()) }}{% endfor %}
</w:p>
{% else %}
<w:p/>
{% endfor %}
</w:body></w:document>
