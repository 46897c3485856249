<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
<w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="{{ 'SimSun' if layout.language == 'zh-Hans' else 'PMingLiU' }}"/><w:sz w:val="24"/><w:lang w:eastAsia="{{ 'zh-CN' if layout.language == 'zh-Hans' else 'zh-TW' }}"/></w:rPr></w:rPrDefault>
<w:pPrDefault><w:pPr><w:spacing w:after="120" w:line="360" w:lineRule="auto"/></w:pPr></w:pPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
{% for level in range(1, 7) %}
<w:style w:type="paragraph" w:styleId="Heading{{ level }}"><w:name w:val="heading {{ level }}"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/><w:pPr><w:keepNext/><w:spacing w:before="360"/><w:outlineLvl w:val="{{ level - 1 }}"/></w:pPr><w:rPr><w:b/><w:sz w:val="{{ [40 - 4 * level, 24] | max }}"/></w:rPr></w:style>
{% endfor %}
<w:style w:type="paragraph" w:customStyle="1" w:styleId="Note"><w:name w:val="Note"/><w:basedOn w:val="Normal"/><w:qFormat/><w:pPr><w:ind w:left="480"/></w:pPr><w:rPr><w:sz w:val="20"/></w:rPr></w:style>
{% macro style(name, paragraph, run) %}
<w:style w:type="paragraph" w:customStyle="1" w:styleId="{{ name }}"><w:name w:val="{{ name }}"/><w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>{{ paragraph | safe }}</w:pPr><w:rPr>{{ run | safe }}</w:rPr></w:style>
{%- endmacro %}
{{ style("Source", '<w:spacing w:before="60" w:after="60" w:line="%d" w:lineRule="atLeast"/>' % (560 if layout.pinyin or layout.handout else 480), '<w:sz w:val="28"/>') }}
{{ style("Translation", '<w:spacing w:after="160" w:line="400" w:lineRule="atLeast"/><w:ind w:left="240"/>', '<w:color w:val="404040"/>') }}
{{ style("Glosses", '<w:keepLines/><w:spacing w:after="0" w:line="320" w:lineRule="atLeast"/><w:ind w:left="420" w:hanging="420"/>', '<w:sz w:val="21"/>') }}
{{ style("Label", '<w:keepNext/><w:pBdr><w:bottom w:val="single" w:sz="8" w:space="1" w:color="auto"/></w:pBdr><w:spacing w:before="280" w:line="240" w:lineRule="auto"/>', '<w:b/>') }}
{{ style("Blank", '<w:tabs><w:tab w:val="right" w:leader="underscore" w:pos="9638"/></w:tabs><w:spacing w:before="280" w:after="0" w:line="240" w:lineRule="auto"/>', '<w:color w:val="808080"/>') }}
{{ style("Aside", '<w:spacing w:before="200" w:line="240" w:lineRule="auto"/><w:jc w:val="right"/>', '<w:sz w:val="20"/>') }}
</w:styles>
