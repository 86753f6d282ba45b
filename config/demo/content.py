"""Invented postings, letters and articles, dated back from today."""

from datetime import date, timedelta
from random import Random
from typing import Any

Item = dict[str, Any]

# Each with its districts, and its pay against the average.
CITIES = {
    "北京": ("海淀区 朝阳区", 1.25), "上海": ("浦东新区 徐汇区", 1.2), "深圳": ("南山区 福田区", 1.15),
    "杭州": ("余杭区 滨江区", 1.05), "广州": ("天河区 黄埔区", 0.95), "成都": ("武侯区 双流区", 0.8),
    "武汉": ("洪山区 江夏区", 0.75), "西安": ("雁塔区 长安区", 0.7),
}  # fmt: skip
# Each with its usual monthly pay in thousands, its tools and its work.
ROLES = {
    "Java开发工程师": (17, "Java Spring MySQL Redis Kafka", "后端服务的设计与开发 接口性能的分析与优化"),
    "前端开发工程师": (15, "JavaScript TypeScript Vue React CSS", "页面与组件库的开发 首屏速度的持续改进"),
    "数据分析师": (13, "SQL Python Excel Tableau Hive", "指标体系的搭建 实验的设计与效果评估"),
    "大数据开发工程师": (20, "Spark Flink Hive Kafka Hadoop", "离线与实时数仓的建设 数据质量的监控"),
    "算法工程师": (26, "Python PyTorch C++ Spark Linux", "排序与召回模型的迭代 模型的训练和上线"),
    "测试工程师": (11, "Python Selenium Jenkins Linux SQL", "测试方案的制定 自动化用例的维护"),
    "产品经理": (16, "Axure SQL Excel Figma", "需求的调研与梳理 版本节奏的把控"),
    "机械设计工程师": (10, "CAD SolidWorks MATLAB Excel", "结构件的选型与出图 样机的装配与调试"),
    "销售代表": (7, "Excel PowerPoint CRM", "新客户的开拓 合同与回款的跟进"),
}
# Each with its pay against the role's usual.
LEVELS = [("", "经验不限", 0.7), ("", "1-3年", 0.9), ("", "3-5年", 1.15), ("高级", "5-10年", 1.6)]
FIELDS = "仓储物流 在线教育 跨境电商 智能家居 新能源 医疗影像 社区零售 旅行预订".split()
FIRMS = [
    f"{first}{second}示例科技有限公司"
    for first in "青禾 远帆 拾穗 星野 澄江 知行".split()
    for second in "云 数 智 联".split()
]
PERKS = "五险一金 年终奖 弹性工作 带薪年假 餐补 定期体检 导师制 落户指标".split()
# Each with its agency, and the days that this usually takes to answer.
TOPICS = {
    "增设公交站点": ("示例市交通局", 4), "地铁末班车时间": ("示例市交通局", 4),
    "公积金异地提取": ("示例市公积金中心", 2), "老旧小区加装电梯": ("示例市住建局", 12),
    "夜间施工噪声": ("示例市生态环境局", 7), "幼儿园入园登记": ("示例市教育局", 9),
}  # fmt: skip
PLACES = "河西路 文华街 望湖社区 东站片区 科技园 梧桐里".split()


def postings(rng: Random, today: date, count: int) -> list[Item]:
    """Newest first."""
    made = []
    for number in range(count):
        role, (pay, tools, work) = rng.choice(list(ROLES.items()))
        city, (districts, cost) = rng.choices(list(CITIES.items()), range(len(CITIES) + 1, 1, -1))[0]
        (level, experience, rank), field = rng.choice(LEVELS), rng.choice(FIELDS)
        low = round(pay * cost * rank * rng.uniform(0.75, 1))
        salary = f"{low}-{round(low * 1.5)}k{rng.choice(['', '', '·13薪', '·15薪'])}"
        first, second, third = rng.sample(tools.split(), 3)
        lines = [
            *(f"负责{field}业务中{task}；" for task in work.split()),
            f"与{rng.randrange(4, 30)}人的团队一起，服务{rng.choice(FIELDS)}和{rng.choice(FIELDS)}领域的客户；",
            f"熟练使用{first}和{second}，了解{third}者优先；",
            rng.choice(["善于沟通，乐于分享。", "做事细致，能独立推进工作。", "欢迎应届毕业生，入职后有导师带教。"]),
        ]
        made.append({
            "title": f"{level}{role}（{field}）", "company": rng.choice(FIRMS), "experience": experience,
            "salary": salary if number % 11 != 5 else "面议", "location": f"{city}-{rng.choice(districts.split())}",
            "education": rng.choice(["大专", "本科", "本科", "本科", "硕士"]), "tags": rng.sample(PERKS, 3),
            "date": today - timedelta(days=number * 45 // count), "heat": rng.randrange(3, 400), "lines": lines,
        })  # fmt: skip
    return made


def letters(rng: Random, today: date, count: int) -> list[Item]:
    made = []
    for number in range(count):
        (topic, (agency, days)), place = rng.choice(list(TOPICS.items())), rng.choice(PLACES)
        sent, category = today - timedelta(days=number * 240 // count), rng.choice(["咨询", "建议", "建议", "投诉"])
        replied = sent + timedelta(days=round(rng.uniform(0.3, 2) * days))
        made.append({
            "title": f"关于{place}{topic}的{category}", "category": category, "date": sent, "agency": agency,
            "question": f"我在{place}住了{rng.randrange(2, 20)}年，邻居们都很关心{topic}的事。何时能有结果？",
            "replied": replied if replied <= today else None,
            "reply": f"您好，来信收悉。关于{place}{topic}的问题，我们已到现场了解情况，将在研究后公布办理方案。",
        })  # fmt: skip
    return made


def articles(rng: Random, today: date, count: int) -> list[Item]:
    made = []
    for number, field in enumerate((FIELDS * count)[:count]):
        city = list(CITIES)[(number + number // len(FIELDS)) % len(CITIES)]
        lines = [
            f"{city}{field}行业招聘会举行，{rng.randrange(30, 200)}家企业提供岗位{rng.randrange(500, 4000)}个。",
            f"{'、'.join(rng.sample(list(ROLES), 3))}最为紧缺，企业纷纷把{rng.choice(PERKS)}写进了招聘简章。",
            f"下一场活动将面向{rng.choice(FIELDS)}行业，毕业生可提前{rng.randrange(3, 15)}天在线报名。",
        ]
        made.append(
            {"title": f"{city}举办{field}行业专场招聘会", "date": today - timedelta(days=number * 2), "lines": lines}
        )
    return made
