<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
<w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="{{ 'SimSun' if language == 'zh-Hans' else 'PMingLiU' }}"/><w:sz w:val="24"/><w:lang w:eastAsia="{{ 'zh-CN' if language == 'zh-Hans' else 'zh-TW' }}"/></w:rPr></w:rPrDefault>
<w:pPrDefault><w:pPr><w:spacing w:after="120" w:line="360" w:lineRule="auto"/></w:pPr></w:pPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
{% for level in range(1, 7) %}
<w:style w:type="paragraph" w:styleId="Heading{{ level }}"><w:name w:val="heading {{ level }}"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/><w:pPr><w:keepNext/><w:spacing w:before="360"/><w:outlineLvl w:val="{{ level - 1 }}"/></w:pPr><w:rPr><w:b/><w:sz w:val="{{ [40 - 4 * level, 24] | max }}"/></w:rPr></w:style>
{% endfor %}
<w:style w:type="paragraph" w:customStyle="1" w:styleId="Note"><w:name w:val="Note"/><w:basedOn w:val="Normal"/><w:qFormat/><w:pPr><w:ind w:left="480"/></w:pPr><w:rPr><w:sz w:val="20"/></w:rPr></w:style>
</w:styles>
