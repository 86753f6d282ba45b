"""The columns of a job, in the export and in other tools' tables."""

from django.utils.translation import gettext_lazy as _

from jobs import cells
from records.tables.layout import MOST, WHEN, Layout, Target, is_date, is_prose

_JOB = "(?:招聘)?(?:职位|岗位|工作|招聘|job|position|post|posting|vacancy)"
_FIRM = "(?:公司|企业|单位|雇主|company|employer|corp|org|organization|organisation|hiringorganization|com|co|firm)"
_PAY = "(?:薪资|薪酬|薪水|工资|待遇|月薪|年薪|日薪|时薪|salary|pay|wages?|compensation|money|xinzi|gongzi)"
_LOW, _HIGH = (
    "(?:最低|最小|下限|起始|min|minimum|low|lower|lowest|from|bottom)",
    "(?:最高|最大|上限|max|maximum|high|upper|highest|to|top)",
)
_YEARS = "(?:(?:工作)?(?:经验|年限)|experience|exp|workyears?)"
_NOT_THE_JOB = "公司|企业|company|employer|brand"


def _bound(end: str, subject: str) -> str:
    return f"(?:job|base)?(?:{end}{subject}|{subject}(?:range|value)?{end})(?:值|k|千|万|元|value|amount|years?)?"


TARGETS = (
    Target(
        "title",
        _("title"),
        names=f"{_JOB}(?:名[称字]?|标题|title|name)|(?:招聘)?(?:职位|岗位)|标题|职务|帖子标题|job|position|role|vacancy|zhiwei",
        hints="职位|岗位|标题|名称|主题|job|title|position|name|subject|text",
        never=f"{_NOT_THE_JOB}|关键|搜索|类[别型]|分类|职能|hr|招聘[者人]|联系|发布[者人]|boss|recruiter|key|search|query|categ|type",
        fits=cells.is_title,
        telling=MOST,
    ),
    Target(
        "company",
        _("company"),
        names=f"(?:招聘|用人|所属|job)?{_FIRM}(?:名[称字]?|全[称名]|简称|name|fullname|shortname|displayname)?"
        "|brandname|cname|gongsi|advertiser",
        hints="公司|企业|单位|company|employer|brand|name",
        never="性质|属性|类[型别]|规模|行业|领域|业务|介绍|简介|信息|地[址点]|福利"
        "|attr|type|size|scale|industr|info|desc|addr|competitor",
        fits=cells.is_company,
        # Boards often shorten a name to its brand, which nothing gives away.
        telling=0.15,
    ),
    Target(
        "salary",
        _("pay"),
        names=f"(?:{_JOB}|provide)?{_PAY}{{1,2}}(?:范围|水平|区间|情况|range|text|desc|estimate|string|info|real)?",
        hints=f"{_PAY}|薪|price",
        never="平均|注册|资本|营收|人数|规模|avg|average|mean|revenue|capital|size",
        fits=cells.is_pay,
        telling=MOST,
        strict=True,
        fills=("salary_min", "salary_max"),
        declines=cells.is_negotiable,
    ),
    Target("salary_min", _("lowest pay"), names=_bound(_LOW, f"(?:{_PAY}|amount|sal)") + "|起薪", kept=True),
    Target("salary_max", _("highest pay"), names=_bound(_HIGH, f"(?:{_PAY}|amount|sal)"), kept=True),
    Target("salary_currency", _("currency"), names=f"{_PAY}?(?:currency(?:code)?|币种|货币)", kept=True),
    Target(
        "salary_period",
        _("pay period"),
        names=f"{_PAY}(?:period|unit|interval|frequency|周期|单位)|interval",
        kept=True,
    ),
    Target("salary_months", _("months paid a year"), names=f"{_PAY}(?:months?|月数)|薪数|几薪|发薪月数", kept=True),
    Target(
        "location",
        _("place"),
        names=f"(?:{_JOB}|work|所在|所属|上班)?(?:地点|地区|城市|所在地|location|city|area|place)(?:name|text|名称?|display)?"
        "|工作地|workplace|chengshi|town|(?:job)?loc|.*locality",
        hints="地[点区址域]|城市|位置|区域|loc|city|area|place|addr|region|dq|site",
        never="总部|省|户籍|籍贯|headquarter|hq|province|country|state$|street",
        fits=cells.is_place,
        telling=MOST,
        strict=True,
    ),
    Target(
        "district",
        _("district"),
        names="(?:所在|工作|job|area|city)?(?:区县?|行政区|城区|district)(?:name)?",
        hints="区|area|region",
        fits=cells.is_district,
    ),
    Target(
        "education",
        _("education"),
        names=f"(?:{_JOB}|最低|要求|required?|min)?(?:学历|文凭|教育(?:程度|背景|水平)?|education|edu|degree|xueli)"
        "(?:要求|需求|level|name|required|requirements?|string|text)?",
        hints="学历|edu|degree|qualif",
        fits=cells.is_education,
        telling=MOST,
        strict=True,
    ),
    Target(
        "experience",
        _("experience"),
        names=f"(?:{_JOB}|work|working|要求|required?|yearsof)?(?:{_YEARS}|exper|工龄|jingyan)"
        "(?:要求|需求|年限|name|required|requirements?|years?|string|text)?",
        hints="经验|年限|exp|year",
        never="年龄|成立|合同|found|^age|contract",
        fits=cells.is_experience,
        telling=MOST,
        strict=True,
    ),
    Target("experience_min", _("least experience"), names=_bound(f"(?:{_LOW}|最少)", _YEARS), unless="experience"),
    Target("experience_max", _("most experience"), names=_bound(f"(?:{_HIGH}|最多)", _YEARS), unless="experience"),
    Target("mixed", _("several facts in one cell"), fits=cells.is_mixed, telling=MOST, kept=True),
    Target(
        "tags",
        _("tags"),
        names=f"(?:{_JOB}|技能|技术)?(?:标签|tags?|labels?|lables)(?:list)?|{_JOB}(?:关键[词字]|keywords)|关键技术|(?:job)?skills",
        hints="标签|关键|技能|福利|亮点|诱惑|tag|label|lable|skill|keyword|welf|benefit|perk",
        never="行业|industr",
        fits=cells.is_tags,
    ),
    Target(
        "description",
        _("description"),
        names=f"{_JOB}?(?:描述|详情|职责|内容|正文|简介|description|desc|details?|content|summary|responsibilit(?:y|ies))"
        f"(?:text|html|plain)?|{_JOB}介绍|jd|body",
        hints="描述|详情|职责|内容|信息|需求|要求|介绍|desc|detail|content|info|text|msg|dut|requi|snippet",
        never=f"{_NOT_THE_JOB}|福利|标签|地址|about|welf|benefit|tag|addr",
        fits=cells.is_description,
        telling=MOST,
    ),
    Target(
        "requirements",
        _("more of the description"),
        hints="任职|要求|资格|需求|条件|职责|描述|require|qualif|responsib",
        never=f"{_NOT_THE_JOB}|html|short|clean",
        fits=is_prose,
    ),
    Target(
        "heat",
        _("heat"),
        names="热度|人气|(?:浏览|阅读|点击|查看)(?:量|数|次数|人数)?|views?(?:count)?|hits|popularity",
    ),
    Target(
        "expires_at",
        _("end date"),
        names=f"(?:招聘|报名|投递|申请|application)?(?:截止|结束|过期|失效|到期|end|expir(?:e|es|y|ation)|closing){WHEN}?"
        "|有效期至?|(?:application)?deadline|validthrough",
        fits=is_date,
        strict=True,
    ),
)

LAYOUT = Layout(
    exported=(
        "company", "city", "district", "salary_text", "salary_currency", "salary_period", "salary_min", "salary_max",
        "salary_months", "monthly_pay", "education", "experience_min", "experience_max", "tags", "skills",
        "description", "heat", "expires_at", "closed_at",
    ),
    targets=TARGETS,
    assemble=cells.assemble,
)  # fmt: skip
