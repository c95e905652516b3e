from comealps_datasets.records.treebank import Node, TreebankDocument
from comealps_datasets.training.phrases import phrase_documents


def test_a_phrase_has_its_attributes_and_a_possessor_is_one_too():
    tree = "这 DET 2 det, 本 NOUN 0 clf, 书 NOUN 6 nsubj, 是 AUX 6 cop, 老师 NOUN 6 nmod, 的 PART 4 case"
    nodes = [
        Node(form, upos, int(parent), deprel)
        for form, upos, parent, deprel in map(str.split, tree.split(","))
    ]
    treebank = TreebankDocument("t", ((*nodes, Node("礼物", "NOUN", None, "root")),))
    (document,) = phrase_documents([treebank], "zh")
    phrases = [
        "".join(document.nodes[node].form for node in mention.nodes) for (mention,) in document.entities
    ]
    assert phrases == ["这本书", "老师", "老师的礼物"]
