"""Surnames, in simplified script."""

import re

# Characters that are nearly always a surname when a translator adds them.
PLAIN_SURNAMES = (
    "李张刘陈杨赵吴徐朱郭罗郑韩冯董萧曹袁邓沈崔裴卢吕蔡潘姚谭邹廖贾邱薛阎邵郝龚岑庾窦虞荀郗郦苻仇佟傅彭蒋"
    "杜宋魏苏胡孟姜韦侯尹阮蒲俞翟柳倪耿褚殷祁聂邢詹卞甄欧汪冉郁栾鲍滕毕葛奚邬臧茅庞"
)
_OTHER_SURNAMES = (
    "王周孙马林何高梁唐谢许曾田于余叶程丁任钟陆范金石夏方白熊秦江段雷龙史陶黎贺顾毛万钱严武戴莫孔向汤黄元"
    "桓温羊祖房封颜卫华乔康文牛路章鲁岳安常盛寇苗申符辛柴焦娄种习游纪关甘成穆晁席丘管费童施洪齐易包左梅屈"
    "牟蓝凌霍裘解宗宣贲单杭吉嵇荣惠麹储靳汲糜隗班宁戎景束蔺卓屠池胥逄姬桑桂燕尚庄晏瞿连艾慎庚衡步弘匡禄沃"
    "巩敖冷饶鞠权伍阳阴樊戚伏米贝狄舒项祝闵季麻骆支柯廉乐皮酆雍薄源刁宿赖谷车祢鱼富苑垣郅朴邴眭钮昝郤禇綦"
    "斛贡揭危练邝况"
)
COMPOUND_SURNAMES = (
    "司马 欧阳 诸葛 上官 夏侯 皇甫 公孙 慕容 宇文 长孙 尉迟 令狐 独孤 拓跋 完颜 耶律 赫连 尔朱 斛律 贺拔 贺若 "
    "呼延 淳于 鲜于 东方 司徒 司空 乞伏 沮渠 秃发 仆固 哥舒 纥石烈 徒单 仆散 蒲察 豆卢 申屠 钟离 毌丘 第五 叔孙 "
    "主父 太史 万俟 南宫 西门 澹台 端木 闾丘 侯莫陈 达奚 屈突 阿史那"
).split()

SURNAME = "(?:{}|[{}])".format("|".join(COMPOUND_SURNAMES), PLAIN_SURNAMES + _OTHER_SURNAMES)
SURNAME_AT = re.compile(f"(?=({SURNAME}))")  # finds overlapping candidates
NOT_GIVEN_NAMES = "氏家姓某国军朝王帝公侯州县郡城人地的和与及为在等也曰是了"
# Surnames written alike in both scripts, though the same character as a word is not: 范 and 範.
UNCONVERTED_SURNAMES = "范姜郁岳涂游卜沈朱咸"
