from fractions import Fraction

import networkx as nx
import pytest

import verify
from verify.exact.settings import read_settings
from verify.games.graph import parse_graph
from verify.games.graph_text import graph_text


def read(given, **values):
    return graph_text(given, read_settings(values))


@pytest.mark.parametrize(
    "text",
    [
        "a,b,1\nb,c,0.5\n",
        "a;b\r\nb;c;1/2\r\n",
        "a b\nb c 0.5",
        ",a,b,\n,b,c,0.5\n",
        "person,friend,Weight (hours)\na,b,1\nb,c,.5",
        "My network\n,Weight,Source,Target,Type\n0,1,a,b,x\n1,0.5,b,c,y",
        "a b {}\nb c {'colour': 'red', 'weight': 0.5}\n",
        "a,b,{'weight': 1}\r\nb,c,{'weight': 0.5, 'year': 1993}\r\n",
        'a b {}\nb c {"weight": 0.5}',
        "a b {'old_weight': 3}\nb c {'Weight':0.5}",
        ",source,target,,\n0,a,b,,1\n1,b,c,,0.5",
        "Unnamed: 0,source,target,strength\n7,a,b,1\n8,b,c,0.5",
        "a b {'weight': np.int64(1)}\nb c {'weight': np.float64(0.5)}",
        "a b {}\nb c {'weight': Fraction(1, 2)}",
        "Source,Target,Type,Weight\na,b,Undirected,1\nb,c,Undirected,0.5",
        "from,to,strength\na,b,1\nb,c,0.5",
    ],
)
def test_the_forms_of_a_file(tmp_path, text):
    (path := tmp_path / "edges.csv").write_text(text)
    assert read(path) == "edges:a-b b-c=1/2"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.2e+01,2\n12,3", "12-2 12-3"),
        ("Source,Target,Id\na,b,7", "a-b"),
        ("1,2.0\n2,3.0", "1-2 2-3"),
        ("one,two\n1,2", "1-2"),
        ("v0,v1\nv2,v3", "v0-v1 v2-v3"),
        ("a b,a-b", "1-2"),
    ],
)
def test_the_names_of_nodes(tmp_path, text, expected):
    (path := tmp_path / "edges.csv").write_text(text)
    assert read(str(path)) == f"edges:{expected}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\nb,b", "line 2: b cannot be its own"),
        ("a,b,0", "line 1: a weight must be"),
        ("a,b,1\nb,a,2", "two weights"),
        (",b,1\nb,c,2", "line 1: expected two nodes"),
        ("a,b,1,2", "line 1: expected two nodes"),
        ("source,target\na,b,2", "line 2 has more cells"),
        ("V1,V2\n1,2,3\n2,3,4", "line 2 has more cells"),
        ("edge,source,target\n1,a,b\n2,b,c", "may count the edges or weigh them"),
        ("index,u,v\n1,2,3\n2,3,4", "source and target"),
        ("person,friend\nAnn,Bob", "may be an edge or a heading"),
        ("a,b,0.3333333333333333", "looks like 1/3"),
        ("a;b;1\nb;c;0,5", "line 2: the weight 0,5 has a comma"),
        ("0,1,1\n1,0,1\n1,1,0", "matrix of neighbours"),
        ("source,target,year\na,b,1993", "line 1: the column year may"),
        ("person,friend,distance\na,b,3", "line 1: the column distance may"),
        ("Source,Target,Type,Weight\na,b,Directed,1", "line 2: the edge is directed"),
        ("", "no edges"),
    ],
)
def test_a_file_is_refused(tmp_path, text, message):
    (path := tmp_path / "edges.csv").write_text(text)
    with pytest.raises(verify.InputError, match=message):
        read(path)


@pytest.mark.parametrize(
    ("name", "graph"),
    [
        ("ring:3", nx.cycle_graph(3)),
        ("ring:N", nx.cycle_graph(7)),
        ("star:2", nx.star_graph(1)),
        ("Star:5", nx.star_graph(4)),
        ("complete:4", nx.complete_graph(4)),
        ("grid:2xN", nx.grid_2d_graph(2, 7)),
        ("grid:2x1", nx.path_graph(2)),
        ("torus:3x4", nx.grid_2d_graph(3, 4, periodic=True)),
    ],
)
def test_the_families_are_those_of_networkx(name, graph):
    own = parse_graph(read(name, N=7))
    assert own.nodes == [str(k + 1) for k in range(len(graph))]
    assert own.weights == parse_graph(read(graph)).weights


def test_networkx_keeps_its_order_and_its_lone_nodes():
    graph = nx.empty_graph("cba")
    graph.add_edge("a", "b", weight=Fraction(2, 3))
    assert parse_graph(read(graph)).neighbours() == [{}, {2: Fraction(2, 3)}, {1: Fraction(2, 3)}]


@pytest.mark.parametrize(
    "given",
    [
        *("ring:2", "star:1", "torus:2x3", "grid:1x1", "grid:3", "ring:3x3", "ring:7/2", "wheel:5", "complete:1415", 5),
        *(f"edges:a-b {word}" for word in ("a-a", "a=2", "a-b-c", "a-", "b-c=0", "b-c=-1", "b-c=x")),
        *("grid:1000x501", "missing.csv", nx.DiGraph([(0, 1)]), nx.MultiGraph([(0, 1)]), nx.empty_graph(2)),
    ],
)
def test_other_refusals(given):
    with pytest.raises(verify.InputError):
        read(given)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('node,neighbours\n1,"2,3"\n2,"1,3"\n3,"1,2"', "no single node"),
        ('1,"[2, 3, 4]"', "no single node"),
        ("a,b c\nb,a\nc,a", "no single node"),
        ("1: 2 3\n2: 1 3\n3: 1 2", "no single node"),
        ("1 - 2\n2 - 3", "no single node"),
        ("1,2,1/2/2027\n2,3,1", "is a date"),
    ],
)
def test_what_would_become_another_graph_is_refused(tmp_path, text, cause):
    (path := tmp_path / "edges.csv").write_text(text)
    with pytest.raises(verify.InputError, match=cause):
        read(path)
