<?xml version="1.0" encoding="UTF-8"?>
<corpus format_version="1">
<doc id="ch_1" lang="en">
<seg id="1"><mention mention_id="ch_1:m0-3" cluster_id="ch_1:c0-3">Tom</mention> bought <mention mention_id="ch_1:m9-14" cluster_id="ch_1:c9-14">a lamp</mention> for a rug.</seg>
<seg id="2"><mention mention_id="ch_1:m22-24" cluster_id="ch_1:c0-3">He</mention> sat.</seg>
<seg id="3"><mention mention_id="ch_1:m28-30" cluster_id="ch_1:c9-14">It</mention> broke.</seg>
<seg id="4"><mention mention_id="ch_1:m36-38" cluster_id="ch_1:c0-3">He</mention> cooked.</seg>
</doc>
</corpus>
