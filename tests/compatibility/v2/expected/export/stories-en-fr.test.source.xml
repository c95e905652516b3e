<?xml version="1.0" encoding="UTF-8"?>
<corpus format_version="1">
<doc id="lamp" lang="en" domain="home">
<seg id="1"><mention mention_id="lamp:m0-3" cluster_id="lamp:c0-3">Ida</mention> bought <mention mention_id="lamp:m9-14" cluster_id="lamp:c9-14">a lamp</mention>. <mention mention_id="lamp:m15-18" cluster_id="lamp:c0-3">She</mention> put <mention mention_id="lamp:m21-23" cluster_id="lamp:c9-14">it</mention> by the window.</seg>
<seg id="2"><mention mention_id="lamp:m35-38" cluster_id="lamp:c0-3">Her</mention> brother <mention mention_id="lamp:m45-48" cluster_id="lamp:c45-48">Ben</mention> liked <mention mention_id="lamp:m53-60" cluster_id="lamp:c9-14">the lamp</mention>, <mention mention_id="lamp:m61-66" cluster_id="lamp:c9-14">which</mention> was green.</seg>
<seg id="3"><mention mention_id="lamp:m75-77" cluster_id="lamp:c45-48">He</mention> said: "<mention mention_id="lamp:m83-84" cluster_id="lamp:c45-48">I</mention> want <mention mention_id="lamp:m88-91" cluster_id="lamp:c88-91">one</mention> too &amp; <mention mention_id="lamp:m95-96" cluster_id="lamp:c45-48">I</mention> will pay for <mention mention_id="lamp:m106-108" cluster_id="lamp:c88-91">it</mention>."</seg>
<seg id="4"><mention mention_id="lamp:m110-113" cluster_id="lamp:c0-3">Ida</mention> laughed at <mention mention_id="lamp:m122-125" cluster_id="lamp:c45-48">him</mention>.</seg>
</doc>
<doc id="boat" lang="en" domain="sea">
<seg id="1">🎈 <mention mention_id="boat:m1-11" cluster_id="boat:c1-11"><mention mention_id="boat:m1-5" cluster_id="boat:c1-5">Nora</mention> and <mention mention_id="boat:m8-11" cluster_id="boat:c8-11">Tom</mention></mention> found <mention mention_id="boat:m16-21" cluster_id="boat:c16-21">a boat</mention>. <mention mention_id="boat:m22-26" cluster_id="boat:c1-11">They</mention> repaired <mention mention_id="boat:m34-36" cluster_id="boat:c16-21">it</mention>.</seg>
<seg id="2"><mention mention_id="boat:m37-41" cluster_id="boat:c1-5">Nora</mention> painted <mention mention_id="boat:m48-55" cluster_id="boat:c16-21">the boat</mention> while <mention mention_id="boat:m60-63" cluster_id="boat:c8-11">Tom</mention> watched <mention mention_id="boat:m70-73" cluster_id="boat:c1-5">her</mention>.</seg>
<seg id="3"><mention mention_id="boat:m74-76" cluster_id="boat:c16-21">It</mention> sank on Sunday.</seg>
<seg id="4"><mention mention_id="boat:m89-93" cluster_id="boat:c1-11">They</mention> swam home.</seg>
</doc>
<doc id="baker" lang="en" domain="town">
<seg id="1"><mention mention_id="baker:m0-8" cluster_id="baker:c0-8">The baker</mention> opened <mention mention_id="baker:m14-17" cluster_id="baker:c0-8">her</mention> shop early.</seg>
<seg id="2"><mention mention_id="baker:m27-30" cluster_id="baker:c0-8">She</mention> sold <mention mention_id="baker:m34-37" cluster_id="baker:c0-8">her</mention> last loaf to <mention mention_id="baker:m47-54" cluster_id="baker:c47-54">a sailor</mention>, and <mention mention_id="baker:m58-60" cluster_id="baker:c47-54">he</mention> thanked <mention mention_id="baker:m67-70" cluster_id="baker:c0-8">her</mention>.</seg>
</doc>
</corpus>
