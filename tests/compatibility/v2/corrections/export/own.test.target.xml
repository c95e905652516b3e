<?xml version="1.0" encoding="UTF-8"?>
<corpus format_version="1">
<doc id="ch_1" lang="zh" whole_target="true">
<seg id="1"><mention mention_id="ch_1:m0-3" cluster_id="ch_1:c0-3">汤姆</mention>用一块地毯买了<mention mention_id="ch_1:m9-14" cluster_id="ch_1:c9-14">一盏灯</mention>。</seg>
<seg id="2"><zero mention_id="ch_1:m22-24" cluster_id="ch_1:c0-3"/>坐下了。</seg>
<seg id="3"><mention mention_id="ch_1:m28-30" cluster_id="ch_1:c9-14">它</mention>坏了。</seg>
<seg id="4"><mention mention_id="ch_1:m36-38" cluster_id="ch_1:c0-3">他</mention><mention mention_id="ch_1:t22-24" cluster_id="ch_1:c0-3">自己</mention>做了饭。</seg>
</doc>
</corpus>
