<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% macro run(text, properties="") %}
<w:r>{% if properties %}<w:rPr>{{ properties | safe }}</w:rPr>{% endif %}
{% for line in text.replace("\r", "").split("\n") %}{% if not loop.first %}<w:br/>{% endif %}
{% for cell in line.split("\t") %}{% if not loop.first %}<w:tab/>{% endif %}<w:t xml:space="preserve">{{ cell }}</w:t>{% endfor %}
{% endfor %}</w:r>
{%- endmacro %}
{# Sizes are in half points. #}
{% macro ruby(span, size) %}
{% set syllable = " %s " % span.pinyin if span.pinyin | length > 3 else span.pinyin %}{# or it would touch the next #}
{% set small = [size // 2, 14] | max %}
<w:r><w:ruby><w:rubyPr><w:rubyAlign w:val="center"/><w:hps w:val="{{ small }}"/><w:hpsRaise w:val="{{ size }}"/><w:hpsBaseText w:val="{{ size }}"/><w:lid w:val="zh-CN"/></w:rubyPr>
<w:rt>{{ run(syllable, '<w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:eastAsia="Arial"/><w:sz w:val="%d"/>' % small) }}</w:rt><w:rubyBase>{{ run(span.text) }}</w:rubyBase></w:ruby></w:r>
{%- endmacro %}
{# It ends a stretch of a handout, on A4. #}
{% macro section(columns) %}
<w:sectPr><w:type w:val="continuous"/><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1134" w:right="1134" w:bottom="1134" w:left="1134" w:header="567" w:footer="567" w:gutter="0"/><w:cols w:num="{{ columns }}" w:space="420"/></w:sectPr>
{%- endmacro %}
{% set styles = {"source": "Source", "under": "Translation", "label": "Label", "aside": "Aside"} %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
{% for this in blocks %}
{% set kind = this.paragraph.kind %}
{% set style = "Heading%d" % this.level if this.level else "Note" if kind == "note" else styles.get(this.role) %}
{% set size = [40 - 4 * this.level, 24] | max if this.level else 20 if kind == "note" else 28 %}
{% for _ in range(this.lines) %}
<w:p><w:pPr><w:pStyle w:val="Blank"/></w:pPr>{{ run("\t") }}</w:p>
{% endfor %}
{% for gloss in this.glosses %}
<w:p><w:pPr><w:pStyle w:val="Glosses"/>{{ section(2) if layout.handout and loop.last }}</w:pPr>{{ run(gloss.mark ~ " ") }}{{ run(gloss.word, "<w:b/>") }}{{ run(gloss.meaning) }}</w:p>
{% endfor %}
{% if this.spans %}
<w:p>{% if style %}<w:pPr><w:pStyle w:val="{{ style }}"/>{% if layout.handout and kind in ("heading", "byline") %}<w:jc w:val="center"/>{% endif %}{{ section(1) if this.role == "label" and loop.nextitem.glosses }}</w:pPr>{% endif %}{{ run(this.marker) if this.marker }}
{% for span in this.spans %}
{% if span.pinyin %}{{ ruby(span, size) }}
{%- elif span.is_number %}{{ run(span.text, '<w:vertAlign w:val="superscript"/>') }}
{%- else %}{{ run(span.text, '<w:u w:val="dotted" w:color="A5331F"/>' if span.doubts else "") }}{% endif %}
{% endfor %}
</w:p>
{% endif %}
{% else %}
<w:p/>
{% endfor %}
{{ section(1) if layout.handout }}
</w:body></w:document>
