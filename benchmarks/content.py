"""Invented job postings, varied as real ones are: in length and vocabulary, and skewed to a few cities and firms."""

import csv
import random
from collections import deque
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cache
from itertools import accumulate
from pathlib import Path

Posting = dict[str, str]
FIELDS = (
    "url", "title", "company", "location", "salary", "education", "experience", "tags", "published_at", "description",
)  # fmt: skip
REPOST_SHARE = 0.1


def _words(text: str) -> list[str]:
    return text.split()


CITIES = _words(
    "北京-海淀区 上海-浦东新区 深圳-南山区 北京-朝阳区 杭州-余杭区 广州-天河区 上海-徐汇区 成都-武侯区 南京 "
    "武汉-洪山区 西安 苏州 深圳-宝安区 长沙 重庆 天津 合肥 郑州 厦门 青岛 济南 宁波 东莞 大连 佛山 福州 无锡 昆明 "
    "沈阳 珠海 南昌 贵阳 太原 兰州"
)
SKILLS = _words(
    "Java Python SQL Linux MySQL Excel Redis Spring C++ Vue Spark Docker Go React Hadoop Kafka JavaScript Flink Hive "
    "Kubernetes CAD Android iOS PyTorch Oracle C# .NET PHP TensorFlow Photoshop SolidWorks PLC MATLAB Rust Tableau "
    "SAP"
)
SUBJECTS = _words(
    "数据 系统 产品 项目 业务 平台 客户 大数据 算法 运营 市场 测试 前端 后端 架构 安全 网络 财务 供应链 风控 支付 "
    "推荐 搜索 电商 物流 仓储 嵌入式 硬件 芯片 医疗 影像 教育 游戏 视频 广告 金融 保险 汽车 能源 机械 电气 质量 采购 "
    "品牌 渠道 数据库"
)
ROLES = _words("开发工程师 工程师 经理 专员 分析师 架构师 主管 助理 设计师 顾问 总监 实习生 研究员 销售代表")
LEVELS = ["", "", "", "", "高级", "资深", "初级", "中级"]
VERBS = _words("负责 参与 熟悉 掌握 具备 了解 完成 协助 推动 制定 优化 跟进 精通 主导 维护 搭建")
TASKS = _words("设计 开发 经验 能力 方案 分析 管理 优化 维护 规划 落地 文档 流程 沟通 调研 交付 建模 评估 培训 监控")
PERKS = _words("五险一金 带薪年假 年终奖 周末双休 绩效奖金 定期体检 餐补 弹性工作 节日福利 股票期权 员工旅游 免费班车")
EDUCATION = _words("本科 大专 学历不限 硕士 统招本科 高中 博士")
EXPERIENCE = _words("3-5年 1-3年 经验不限 5-10年 应届生 2年以上 10年以上")
TRADES = _words("科技 信息技术 网络科技 智能科技 电子 咨询 医疗器械 教育科技 商贸 物流")
CHARACTERS = (
    "华中天信海达新通云安东创金智恒德瑞博联盛宏泰嘉美星远明科光佳捷腾飞宇航正合汇丰源润森蓝青锐思易优众诚凯威龙鹏翔卓越"
    "工作理技术用发能关行部司务程效求解计标定实调组提高服应进展场规范模型结构资料环境机制策略指导报告研究团队目内外线上"
    "质量成本周期需配置接口性稳异常处问题沟协推广活动容户体验增长转化率销售渠道订单库存采供账税审核法律培训招聘绩考设备"
)


class _Skewed:
    """Draws by Zipf's law: the nth choice comes up 1/n as often as the first."""

    def __init__(self, choices: list[str], power: float = 1.0) -> None:
        self.choices = choices
        self.weights = list(accumulate(rank**-power for rank in range(1, len(choices) + 1)))

    def draw(self, rng: random.Random, count: int) -> list[str]:
        return rng.choices(self.choices, cum_weights=self.weights, k=count)

    def one(self, rng: random.Random) -> str:
        return self.draw(rng, 1)[0]


@cache
def vocabulary() -> list[str]:
    """The words of the descriptions, commonest first."""
    rng = random.Random(0)
    coined = ("".join(rng.choices(CHARACTERS, k=rng.choice((2, 2, 2, 3)))) for _ in range(12_000))
    return list(dict.fromkeys([*SUBJECTS, *SKILLS, *coined]))


def postings(count: int, seed: int = 0) -> Iterator[Posting]:
    """Each has the keys of `FIELDS`. A repost has a new address and a small edit, and `repost_of` gives the first."""
    rng = random.Random(seed)
    words, cities, subjects, skills, roles, perks, education, experience = map(
        _Skewed, (vocabulary(), CITIES, SUBJECTS, SKILLS, ROLES, PERKS, EDUCATION, EXPERIENCE)
    )
    companies = _Skewed([_company(rng) for _ in range(max(50, count // 6))], power=0.7)
    # Sentences are put together from a stock of clauses, as drawing every word would take minutes for a million.
    clauses = [
        f"{rng.choice(VERBS)}{'、'.join(words.draw(rng, rng.randint(1, 3)))}的{words.one(rng)}{rng.choice(TASKS)}"
        for _ in range(min(100_000, 2000 + 10 * count))
    ]
    days = [(date(2024, 3, 31) - timedelta(days)).isoformat() for days in range(365)]
    recent: deque[Posting] = deque(maxlen=5000)
    for number in range(count):
        url = f"https://jobs{number % 7}.example.com/job/{seed}-{number}.html"
        if recent and rng.random() < REPOST_SHARE:
            first = rng.choice(recent)
            text = first["description"] + rng.choice(("", "\n欢迎投递。", "\n有意者请在线沟通。"))
            yield first | {"url": url, "description": text, "repost_of": first["url"]}
            continue
        lines = min(60, 2 + int(rng.lognormvariate(2.0, 0.55)))
        parts = rng.choices(clauses, k=2 * lines)
        numbered = [f"{line + 1}、{parts[2 * line]}，{parts[2 * line + 1]}；" for line in range(lines)]
        topic = (skills if rng.random() < 0.35 else subjects).one(rng)
        posting = {
            "url": url,
            "title": f"{rng.choice(LEVELS)}{topic}{roles.one(rng)}"
            + (f"（{words.one(rng)}方向）" if rng.random() < 0.3 else ""),
            "company": companies.one(rng),
            "location": cities.one(rng),
            "salary": _salary(rng),
            "education": education.one(rng),
            "experience": experience.one(rng),
            "tags": ",".join(dict.fromkeys(perks.draw(rng, rng.randint(0, 5)) + skills.draw(rng, rng.randint(0, 2)))),
            "published_at": days[int(rng.expovariate(1 / 40)) % len(days)],
            "description": "\n".join(["岗位职责：", *numbered[: lines // 2], "任职要求：", *numbered[lines // 2 :]]),
        }
        recent.append(posting)
        yield posting


def write_csv(path: Path, rows: Iterable[Posting]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, FIELDS, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def _company(rng: random.Random) -> str:
    name = "".join(rng.choices(CHARACTERS[:56], k=rng.choice((3, 4, 4))))
    return f"{rng.choice(CITIES)[:2]}{name}{rng.choice(TRADES)}有限公司"


def _salary(rng: random.Random) -> str:
    low = max(3, int(rng.lognormvariate(2.5, 0.5)))
    high, style = low + rng.randint(1, low), rng.random()
    if style < 0.08:
        return "面议"
    if style < 0.12:
        return f"{low * 20}-{high * 20}元/天"
    if style < 0.35:
        return f"{low / 10:g}-{high / 10:g}万/月"
    return f"{low}-{high}K" + (f"·{rng.randint(13, 16)}薪" if style > 0.75 else "")
