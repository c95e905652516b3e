<?xml version="1.0" encoding="UTF-8"?>
<corpus format_version="1">
<doc id="lamp" lang="fr" domain="home">
<seg id="1"><mention mention_id="lamp:m0-3" cluster_id="lamp:c0-3">Ida</mention> a acheté <mention mention_id="lamp:m9-14" cluster_id="lamp:c9-14">une lampe</mention>. <mention mention_id="lamp:m15-18" cluster_id="lamp:c0-3">Elle</mention> <mention mention_id="lamp:m21-23" cluster_id="lamp:c9-14">l’</mention>a posée près de la fenêtre.</seg>
<seg id="2"><mention mention_id="lamp:m35-38" cluster_id="lamp:c0-3">Son</mention> frère <mention mention_id="lamp:m45-48" cluster_id="lamp:c45-48">Ben</mention> aimait <mention mention_id="lamp:m53-60" cluster_id="lamp:c9-14">la lampe</mention>, <mention mention_id="lamp:m61-66" cluster_id="lamp:c9-14">qui</mention> était verte.</seg>
<seg id="3"><mention mention_id="lamp:m75-77" cluster_id="lamp:c45-48">Il</mention> a dit : « <mention mention_id="lamp:m83-84" cluster_id="lamp:c45-48">J'</mention>en veux <mention mention_id="lamp:m88-91" cluster_id="lamp:c88-91">une</mention> aussi &amp; <mention mention_id="lamp:m95-96" cluster_id="lamp:c45-48">je</mention> <mention mention_id="lamp:m106-108" cluster_id="lamp:c88-91">la</mention> paierai. »</seg>
<seg id="4"><mention mention_id="lamp:m110-113" cluster_id="lamp:c0-3">Ida</mention> s'est moquée de <mention mention_id="lamp:m122-125" cluster_id="lamp:c45-48">lui</mention>.</seg>
</doc>
<doc id="boat" lang="fr" domain="sea">
<seg id="1">🎈 <mention mention_id="boat:m1-11" cluster_id="boat:c1-11"><mention mention_id="boat:m1-5" cluster_id="boat:c1-5">Nora</mention> et <mention mention_id="boat:m8-11" cluster_id="boat:c8-11">Tom</mention></mention> ont trouvé <mention mention_id="boat:m16-21" cluster_id="boat:c16-21">un bateau</mention>. <mention mention_id="boat:m22-26" cluster_id="boat:c1-11">Ils</mention> <mention mention_id="boat:m34-36" cluster_id="boat:c16-21">l'</mention>ont réparé.</seg>
<seg id="2"><mention mention_id="boat:m37-41" cluster_id="boat:c1-5">Nora</mention> a peint <mention mention_id="boat:m48-55" cluster_id="boat:c16-21">le bateau</mention> pendant que <mention mention_id="boat:m60-63" cluster_id="boat:c8-11">Tom</mention> <mention mention_id="boat:m70-73" cluster_id="boat:c1-5">la</mention> regardait.</seg>
<seg id="3"></seg>
<seg id="4"><mention mention_id="boat:m89-93" cluster_id="boat:c1-11">Ils</mention> sont rentrés à la nage.</seg>
</doc>
<doc id="baker" lang="fr" domain="town">
<seg id="1"><mention mention_id="baker:m0-8" cluster_id="baker:c0-8">La boulangère</mention> a ouvert <mention mention_id="baker:m14-17" cluster_id="baker:c0-8">sa</mention> boutique de bonne heure.</seg>
<seg id="2"><mention mention_id="baker:m27-30" cluster_id="baker:c0-8">Elle</mention> a vendu <mention mention_id="baker:m34-37" cluster_id="baker:c0-8">son</mention> dernier pain à <mention mention_id="baker:m47-54" cluster_id="baker:c47-54">un marin</mention>, et <mention mention_id="baker:m58-60" cluster_id="baker:c47-54">il</mention> <mention mention_id="baker:m67-70" cluster_id="baker:c0-8">l'</mention>a remerciée.</seg>
</doc>
</corpus>
